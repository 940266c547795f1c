"""Lesson 00's exercises: a first try of the checker, and of reading a formula."""

from course_utils.exercises.exercise import exercise


@exercise(
    "0.1",
    hint="Each cup adds the same amount, and the delivery is paid only once.",
    why="Five cups cost 3 × 5 = 15, and delivery adds 2. An amount for each unit, plus a fixed "
    "amount, is a straight line. In lesson 01 the 3 is called a weight, and the 2 a bias.",
)
def bill() -> float:
    return 3 * 5 + 2


bill.mistake("That pays for the coffee, but not for the delivery.", lambda: 15)
bill.mistake("That pays for delivery five times. One delivery brings all the cups.", lambda: 25)
bill.mistake("The two prices are swapped: a cup is $3, and the delivery is $2.", lambda: 13)


@exercise(
    "0.2",
    hint="Read it from the inside out: square each number, add up the squares, and divide by how "
    "many there are.",
    why="The squares are 1, 4 and 49. They add up to 54, and there are three of them. So the "
    "formula is the mean of the squares, which is how lesson 01 scores a line's misses.",
)
def formula_value() -> float:
    return (1**2 + 2**2 + 7**2) / 3


formula_value.mistake("That is the sum of the squares. Now divide by n.", lambda: 54)
formula_value.mistake("Square each number first, and add them up afterwards.", lambda: 100 / 3)
formula_value.mistake("That is the mean of x. Square each number first.", lambda: 10 / 3)
formula_value.mistake("You squared the mean. Square each number first.", lambda: 100 / 9)
CARET = "In Python a square is `x**2`. The `^` sign does something else."
formula_value.mistake(CARET, lambda: (1 ^ 2 + 2 ^ 2 + 7 ^ 2) / 3)
formula_value.mistake(CARET, lambda: sum(x ^ 2 for x in (1, 2, 7)) / 3)
