"""What `chalkstep site` refuses, before it has fetched or written anything."""

import pytest

from chalkstep.hosts.command_line.site_command import site
from chalkstep.hosts.site import runtime
from chalkstep.hosts.site.course import read_lessons
from chalkstep.hosts.site.folder import check_folder, write_site

LESSON = "chalkstep lesson 2\nscene: svm?data=and\n"


@pytest.fixture
def refusal(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(runtime, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.chdir(tmp_path)

    def refusal(*arguments):
        assert site(list(arguments)) == 2
        return capsys.readouterr().err

    return refusal


def test_it_says_that_npm_is_missing(refusal, tmp_path):
    assert "npm is not installed" in refusal("out")
    assert not (tmp_path / "out").exists()


def test_it_overwrites_nothing_that_is_not_its_own(refusal, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "index.html is not Chalkstep's" in refusal(".")
    assert "is a file" in refusal("index.html")


@pytest.mark.parametrize(
    ("text", "said"),
    [(None, "Cannot read a.txt"), ("notes", "first line"), (f"{LESSON}scene: svm?C=x", "Scene 2")],
)
def test_a_bad_lesson_is_named(refusal, tmp_path, text, said):
    if text:
        (tmp_path / "a.txt").write_text(text)
    assert said in refusal("out", "--lesson", "a.txt")


def test_a_lesson_is_named_after_its_file_and_hides_no_other(refusal, tmp_path):
    paths = [tmp_path / name for name in ("svm.txt", "Übung 1.txt", "übung_1.txt")]
    for path in paths:
        path.write_text(LESSON)
    assert list(read_lessons(paths[:2])) == ["svm-lesson", "übung-1"]
    assert "Two lessons" in refusal("out", *(f"--lesson={path}" for path in paths))


def test_an_update_removes_only_what_the_last_one_wrote(tmp_path):
    write_site(tmp_path, {"index.html": b"1", "files/old.bin": b""})
    (tmp_path / "files" / "slides.pdf").touch()
    check_folder(tmp_path)
    write_site(tmp_path, {"index.html": b"2", "files/new.bin": b""})
    assert sorted(path.name for path in tmp_path.glob("files/*")) == ["new.bin", "slides.pdf"]
    assert (tmp_path / "index.html").read_text() == "2"


def test_the_owners_page_for_missing_addresses_stays(tmp_path):
    (tmp_path / "404.html").write_text("mine")
    for _ in range(2):
        check_folder(tmp_path)
        write_site(tmp_path, {"404.html": b"ours", "files/new.bin": b""})
        assert (tmp_path / "404.html").read_text() == "mine"
