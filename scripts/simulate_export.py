"""Write lesson 11's example: simulated marketing records, saved as untidily as a real export."""

import numpy as np
import pandas as pd

from course_utils.resources import bundled

REGIONS = {"APAC": 0, "EU": 4_000, "NA": 9_000}
HEADER = "Week;Region;Search spend;Social spend;Discount;Revenue;Notes"


def simulate() -> pd.DataFrame:
    rng = np.random.default_rng(11)
    weeks = pd.date_range("2025-01-06", periods=52, freq="7D")
    rows = pd.DataFrame([(w, r) for w in weeks for r in REGIONS], columns=["week", "region"])
    rows["search"] = rng.uniform(500, 6_000, len(rows)).round(2)
    rows["social"] = rng.uniform(200, 4_000, len(rows)).round(2)
    rows["discount"] = rng.choice([0, 5, 10, 15, 20], len(rows))
    rows["revenue"] = 20_000 + rows["region"].map(REGIONS) + 3 * rows["search"]
    rows["revenue"] += 150 * rows["discount"] + rng.normal(0, 2_000, len(rows))
    rows["note"] = ""
    rows.loc[70, ["revenue", "note"]] = rows.loc[70, "revenue"] - 14_000, "site down for 3 days"
    return rows.round({"revenue": 2})


def euros(value: float) -> str:
    return f"{value:,.2f} €".translate(str.maketrans(",.", ".,"))


def as_export(rows: pd.DataFrame) -> str:
    cells = [
        [f"{week:%d.%m.%Y}", region, euros(search), euros(social), f"{off}%", euros(revenue), note]
        for week, region, search, social, off, revenue, note in rows.itertuples(index=False)
    ]
    cells[10][1], cells[42][1], cells[100][1] = "eu ", "Apac", " EU"
    cells[25][3], cells[88][3], cells[120][5] = "n/a", "-", "n/a"
    search, revenue = rows["search"].sum(), rows["revenue"].drop(120).sum()
    total = ["Total", "", euros(search), euros(rows["social"].drop([25, 88]).sum()), ""]
    lines = [";".join(row) for row in [*cells, [""] * 7, [*total, euros(revenue), ""]]]
    return "\n".join(["Marketing export (simulated data);;;;;;", ";;;;;;", HEADER, *lines, ""])


if __name__ == "__main__":
    file = bundled("data") / "messy" / "marketing_export.csv"
    file.write_bytes(as_export(simulate()).encode())
