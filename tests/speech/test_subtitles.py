import pytest

from bench.sounds import film
from hereabouts.core.speech import Line
from hereabouts.media.subtitles import read_subtitle_files, read_subtitle_tracks

SRT = """1
00:00:01,000 --> 00:00:02,500
<i>We met at the café,</i>
by the river.

2
00:01:03,250 --> 00:01:05,000
Fish & chips for Zoë?
"""
VTT = """WEBVTT
Kind: captions

NOTE made by hand

intro
00:01.000 --> 00:02.500 align:start
<v Ann>We met at the <b>café</b>,
by the river.

01:03.250 --> 01:05.000
Fish &amp; chips for Zoë?
"""
ASS = r"""[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,not shown
Dialogue: 0,0:00:01.00,0:00:02.50,Default,Ann,0,0,0,,{\an8\i1}We met at the café,\Nby the river.
Dialogue: 0,0:01:03.25,0:01:05.00,Default,,0,0,0,,Fish & chips for Zoë?
"""
LINES = [Line(1, 2.5, "We met at the café, by the river."), Line(63.25, 65, "Fish & chips for Zoë?")]
TELEMETRY = "FrameCnt: {0}, DiffTime: 33ms\n2024-05-01 10:00:00.123\n[iso: 100] [latitude: 48.1] [longitude: 11.5]"


def srt(*texts):
    stamps = [f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02},000" for n in range(len(texts) + 1)]
    return "".join(f"{n + 1}\n{stamps[n]} --> {stamps[n + 1]}\n{text}\n\n" for n, text in enumerate(texts))


def read(folder, content, name="clip.srt"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_subtitle_files([folder / name])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("text", "name"), [(SRT, "a.srt"), (VTT, "a.vtt"), (ASS, "a.ass"), (VTT, "misnamed.srt")])
def test_each_format_gives_the_same_lines_however_it_was_saved(tmp_path, text, name, newline, encoding):
    assert read(tmp_path, text.replace("\n", newline).encode(encoding), name) == (LINES, [])


def test_cyrillic_from_windows_is_read(tmp_path):
    said = "Завтра мы поедем в город на машине, а потом вернёмся домой."
    assert read(tmp_path, srt(said).encode("cp1251"))[0][0].text == said


@pytest.mark.parametrize(("name", "language"), [("a.de.srt", "de"), ("a.pt-BR.srt", "pt"), ("a.en.hi.srt", "en")])
def test_the_name_tells_the_language(tmp_path, name, language):
    assert {line.language for line in read(tmp_path, SRT, name)[0]} == {language}


def test_sounds_are_not_words_and_scrolling_rows_count_once(tmp_path):
    lines, _ = read(tmp_path, srt("[Music]", "♪ ♪", "(door slams)", "one row", "one row\nthe next [laughs]", "3, 2, 1"))
    assert [line.text for line in lines] == ["one row", "the next", "3, 2, 1"]


@pytest.mark.parametrize("cues", [3, 3000])
def test_telemetry_is_neither_speech_nor_a_problem(tmp_path, cues):
    assert read(tmp_path, srt(*map(TELEMETRY.format, range(cues)))) == ([], [])


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"Just a transcript.\n", "no timed lines")])
def test_a_file_that_cannot_be_used_is_named_with_the_cause(tmp_path, content, cause):
    lines, (problem,) = read(tmp_path, content)
    assert not lines
    assert "clip.srt" in problem
    assert cause in problem


def test_a_text_track_is_read_unless_it_is_telemetry(tmp_path):
    assert read_subtitle_tracks(film(tmp_path / "a.mkv", None, subtitles=SRT)) == LINES
    assert read_subtitle_tracks(film(tmp_path / "b.mkv", None, subtitles=srt(TELEMETRY))) == []
    assert read_subtitle_tracks(film(tmp_path / "c.mkv", None)) == []
