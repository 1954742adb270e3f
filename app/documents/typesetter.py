"""A script: `typesetter.py TEMPLATE FONT_FOLDER...` reads JSON and writes a PDF.

It imports nothing of Mercato's, so that it starts in a few hundredths of a second.
"""

import sys

import typst

if __name__ == "__main__":
    template, *font_folders = sys.argv[1:]
    fonts = typst.Fonts(
        include_system_fonts=False, include_embedded_fonts=False, font_paths=font_folders
    )
    data = sys.stdin.buffer.read().decode()
    sys.stdout.buffer.write(typst.compile(template, font_paths=fonts, sys_inputs={"data": data}))
