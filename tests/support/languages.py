"""Runs Tautline in German, or in a pseudo-language that brackets every translated text."""

import re
import subprocess

from driver import ROOT

# The example's own names, and the keywords and units that are the same in every language.
DATA = set(
    """tautline ledger lock log teller auditor post transfer write main mutex thread
    lib libc start clone pthread unlock usr linux gnu prefix true""".split()
)


def extract(folder):
    keywords = ["-k_", "-kN_", "-kC_:1c,2", "-kNC_:1c,2", "-kg_dngettext:2,3"]
    command = [
        "xgettext",
        "--from-code=UTF-8",
        *keywords,
        "-f",
        "po/POTFILES",
        "-o",
        folder / "new.pot",
    ]
    subprocess.run(command, cwd=ROOT, check=True)
    return folder / "new.pot"


def messages(catalogue):
    text = subprocess.check_output(["msgcat", "--no-wrap", catalogue], text=True)
    return {line for line in text.split("\n\n", 1)[1].splitlines() if line.startswith(("msg", '"'))}


def speak(monkeypatch, folder, language, prefix=None):
    """A pseudo-language is installed under prefix."""
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    if prefix:
        english = subprocess.check_output(["msgen", extract(folder)], text=True)
        english = english.replace(
            "nplurals=INTEGER; plural=EXPRESSION;", "nplurals=2; plural=n != 1;"
        )
        head, body = english.replace("charset=CHARSET", "charset=UTF-8").split("\n\n", 1)
        marked = re.sub(
            r'^(msgstr\S* ")((?:.*"\n")*.*?)((?:\\n)?")$', r"\1⟦\2⟧\3", body, flags=re.MULTILINE
        )
        place = prefix / f"share/locale/{language}/LC_MESSAGES"
        place.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            ["msgfmt", "-f", "-o", place / "tautline.mo", "-"],
            input=f"{head}\n\n{marked}",
            text=True,
            check=True,
        )
    monkeypatch.setenv("LOCPATH", str(folder))
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    monkeypatch.setenv("LANGUAGE", language)


def unmarked(text):
    """The words outside brackets that are not data."""
    while (shorter := re.sub("⟦[^⟦⟧]*⟧", " ", text)) != text:
        text = shorter
    return set(re.findall(r"[A-Za-z]{3,}", re.sub(r"/\S+|\S+\.so\S*", "", text))) - DATA
