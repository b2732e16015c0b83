# SPDX-License-Identifier: GPL-2.0
"""Git checkouts that stand for a user's kernel tree."""

from runners.lab import host


def git(tree, *words):
    return host.run("git", "-c", "user.name=pmucheck", "-c", "user.email=", *words, cwd=tree)


def write(tree, files):
    """None removes a file. Any may be a hard link into the cache, so none is written in place."""
    for name, text in files.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).unlink(missing_ok=True)
        if text is not None:
            (tree / name).write_text(text)


def commit(tree, files):
    write(tree, files)
    git(tree, "add", "--force", "--", *files)
    git(tree, "commit", "-m", "A made-up patch")


def fingerprint(tree):
    """The size and time of every file and folder, those of .git included."""
    return host.run("find", tree, "-printf", r"%P %s %m %T@\n")
