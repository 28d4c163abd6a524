"""Write the generated parts of the manual: `python -m tools.docs`."""

from tools.docs.pages import generated_pages

for path, text in generated_pages().items():
    path.write_text(text, encoding="utf-8", newline="\n")
