"""Build the site into build/site: python -m docs.site.build. It needs the extra `site`, and npm."""

import io
import shutil
import string
import subprocess
import sys
import zipfile

from .contents import HERE, ROOT, all_pages

SITE = ROOT / "build/site"
WORK = ROOT / "build/site-work"
SOURCE, PACKAGES = WORK / "source", WORK / "node_modules"
PYODIDE = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm python_stdlib.zip pyodide-lock.json"
NOTO, DEJAVU = "@expo-google-fonts/noto-serif", "dejavu-fonts-ttf"
FONTS = {
    "text": f"{NOTO}/400Regular/NotoSerif_400Regular.ttf",
    "text-italic": f"{NOTO}/400Regular_Italic/NotoSerif_400Regular_Italic.ttf",
    "text-bold": f"{NOTO}/600SemiBold/NotoSerif_600SemiBold.ttf",
    "signs": f"{DEJAVU}/ttf/DejaVuSerif.ttf",
    "code": f"{DEJAVU}/ttf/DejaVuSansMono.ttf",
}
LICENCES = {"noto-serif.txt": f"{NOTO}/LICENSE_FONT", "dejavu.txt": f"{DEJAVU}/LICENSE"}


def write(path, content):
    """Leave a file alone if it has that content, so that Sphinx does not read it again."""
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def is_done(step, inputs):
    """Whether a slow step last ran on these same inputs."""
    return (WORK / step).exists() and (WORK / step).read_bytes() == inputs


def fetch_packages():
    wanted = (HERE / "package.json").read_bytes()
    if is_done("fetched", wanted):
        return
    npm = shutil.which("npm")
    if not npm:
        sys.exit("The site takes Pyodide and its fonts from npm. Install Node.js, and try again.")
    write(WORK / "package.json", wanted)
    subprocess.run([npm, "install", "--loglevel=error", "--ignore-scripts"], cwd=WORK, check=True)
    write(WORK / "fetched", wanted)


def zipped_python():
    """pyreg and the pages' own Python. Entries have no dates, so the same source gives one zip."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for package in (ROOT / "pyreg", HERE / "in_browser"):
            for path in sorted(package.rglob("*")):
                if path.is_file() and "__pycache__" not in path.parts:
                    entry = zipfile.ZipInfo(path.relative_to(package.parent).as_posix())
                    archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def cut_fonts(pages):
    """Keep of each font the characters that the pages show or that pyreg can print."""
    from fontTools import subset

    printed = (path.read_text(encoding="utf-8") for path in ROOT.glob("pyreg/**/*.py"))
    accented = map(chr, range(0xA0, 0x100))
    text = "".join(sorted(set().union(string.printable, accented, *pages.values(), *printed)))
    inputs = f"{FONTS}{text}".encode()
    if is_done("cut", inputs):
        return
    for name, licence in LICENCES.items():
        write(WORK / "fonts" / name, (PACKAGES / licence).read_bytes())
    for name, font in FONTS.items():
        output = f"--output-file={WORK / 'fonts' / name}.woff"
        options = [f"--text={text}", "--flavor=woff", "--no-hinting", "--drop-tables+=FFTM"]
        subset.main([str(PACKAGES / font), output, *options])
    write(WORK / "cut", inputs)


def build():
    """Gives Sphinx's exit status. A warning, such as of a link to nowhere, is an error."""
    from sphinx.cmd.build import build_main

    fetch_packages()
    pages = all_pages()
    files = {SOURCE / f"{name}.md": text.encode() for name, text in pages.items()}
    for image in ROOT.glob("docs/images/*"):
        files[SOURCE / "images" / image.name] = image.read_bytes()
    if any(path not in files for path in SOURCE.rglob("*.md")):
        for stale in (SOURCE, WORK / "doctrees", SITE):
            shutil.rmtree(stale, ignore_errors=True)
    for path, content in files.items():
        write(path, content)
    cut_fonts(pages)
    shutil.copytree(WORK / "fonts", SITE / "fonts", dirs_exist_ok=True)
    write(SITE / "pyreg.zip", zipped_python())
    for name in PYODIDE.split():
        write(SITE / "pyodide" / name, (PACKAGES / "pyodide" / name).read_bytes())
    # GitHub Pages would otherwise leave out the folders whose names begin with an underscore.
    write(SITE / ".nojekyll", b"")
    options = ["--quiet", "--fail-on-warning", "-c", HERE, "-d", WORK / "doctrees"]
    status = build_main([*map(str, [*options, SOURCE, SITE])])
    if status:
        # Sphinx warns only of pages that it reads, so after a warning it must read them again.
        shutil.rmtree(WORK / "doctrees", ignore_errors=True)
    return status


if __name__ == "__main__":
    sys.exit(build())
