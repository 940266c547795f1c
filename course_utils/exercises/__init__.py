"""The exercises: a checker, and one file a lesson with its solutions and known mistakes."""
