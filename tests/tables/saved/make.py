"""Makes the workbooks in this folder, with LibreOffice: python make.py"""

import subprocess
import tempfile
from datetime import date

if __name__ == "__main__":
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["g", "y", "x", "day", "flag", "gap"])
    for row, (y, x) in enumerate(zip([1, 3, 2, 7, 5, 9], [2, 5, 4.125, 8, "=2*3", "=3+4"])):
        gap = {0: "=NA()", 1: '=""'}.get(row, row)
        sheet.append(["ab"[row // 4], y, x, date(2024, 2, row + 1), y > 2, gap])
    sheet.merge_cells("A2:A5")
    book.create_sheet("Notes").append(["Read me"])
    with tempfile.TemporaryDirectory() as folder:
        book.save(f"{folder}/book.xlsx")
        for kind in ("xls", "xlsx"):
            command = ["soffice", "--headless", "--convert-to", kind, f"{folder}/book.xlsx"]
            subprocess.run(command, check=True)
