def write_sheets(folder, *a):
    return [folder / "timing.html"]
