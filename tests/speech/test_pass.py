"""Speech and subtitles through `add`, and through what looks after a library."""

import shutil
from contextlib import closing

import numpy as np
import pytest

from bench.sounds import film, noise, silence
from hereabouts.core.progress import silent
from hereabouts.core.speech import Line
from hereabouts.indexing.add import add
from hereabouts.indexing.check import check
from hereabouts.indexing.describe import info, status
from hereabouts.indexing.forget import forget
from hereabouts.indexing.speech import listen
from hereabouts.indexing.speech_tasks import STRETCH_S
from hereabouts.indexing.stamps import stamp_of
from hereabouts.indexing.workers import Workers
from hereabouts.store import speech
from tests.indexing.scenes import add_facts
from tests.photos import write_photo
from tests.speech.test_subtitles import TELEMETRY, VTT, srt


def hear(catalog, folder, progress=silent):
    """The speech pass alone, which spares these tests the picture model."""
    add_facts(catalog, folder)
    with closing(Workers()) as workers:
        return listen(catalog, [folder], workers, progress)


def saying(catalog, text, user="local"):
    snapshot = catalog.snapshot(user)
    return sorted({moment.path.name for moment in snapshot.moments(speech.rows_with_speech(snapshot, text).rows)})


@pytest.mark.usefixtures("model")
def test_add_listens_once_unless_it_is_quick(catalog, photos, voice):
    path = film(photos / "a.mp4", voice("The children are playing in the garden."))
    assert (add(catalog, [photos], quick=True).unheard, status(catalog).unheard) == (1, 1)
    assert not speech.has_speech(catalog.snapshot())
    report = add(catalog, [photos])
    assert (report.heard, report.unheard, status(catalog).unheard) == (1, 0, 0)
    assert "playing in the garden" in info(catalog, path).shots[0].speech
    path.rename(photos / "b.mp4")
    assert add(catalog, [photos]).heard == 0
    assert saying(catalog, "gardens") == ["b.mp4"]


@pytest.mark.usefixtures("model")
def test_a_long_video_goes_on_from_where_it_was_stopped(catalog, photos, voice):
    first, second = voice("The children are playing in the garden."), voice("The old bridge was built from stone.")
    across_s = 2 * STRETCH_S - 1
    film(photos / "a.mov", np.concatenate([first, silence(across_s)[len(first) :], second]), codec="pcm_s16le")

    def stop_after_the_first_words(step):
        if saying(catalog, "garden"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hear(catalog, photos, stop_after_the_first_words)
    assert (saying(catalog, "bridge"), status(catalog).unheard) == ([], 1)
    assert hear(catalog, photos).finished == 1
    (_, garden), (bridge_s, bridge) = catalog.db.execute("SELECT start_s, text FROM line ORDER BY id")
    assert "garden" in garden
    assert "old bridge was built" in bridge
    assert bridge_s == pytest.approx(across_s, abs=0.5)


def test_only_a_voice_without_subtitles_needs_the_model(catalog, photos, voice, no_model):
    said = voice("The children are playing in the garden.")
    film(photos / "mute.mp4", None)
    film(photos / "silent.mp4", silence(2))
    film(photos / "music.mp4", noise("music", 5))
    film(photos / "track.mkv", said, subtitles=srt("From a track"))
    film(photos / "beside.mp4", said).with_suffix(".en.srt").write_text(srt("From a file"))
    write_photo(photos / "live.jpg")
    film(photos / "live.mov", said[1:], tags={"com.apple.quicktime.content.identifier": "A1"})
    outcome = hear(catalog, photos)
    assert (outcome.finished, outcome.notes, status(catalog).unheard) == (4, [], 0)
    assert (saying(catalog, "track"), saying(catalog, "file")) == (["track.mkv"], ["beside.mp4"])
    assert not no_model.exists()

    film(photos / "DJI_0001.mp4", said[2:]).with_suffix(".SRT").write_text(srt(TELEMETRY))
    film(photos / "later.mp4", silence(3))
    outcome = hear(catalog, photos)
    assert (outcome.finished, status(catalog).unheard) == (1, 1)
    assert "HF_HUB_OFFLINE" in outcome.notes[0]


def test_subtitles_are_followed_as_they_come_change_and_go(catalog, photos):
    film(photos / "Trip.mp4", None)
    film(photos / "Trip.day.mp4", silence(1))
    add_facts(catalog, photos)
    (photos / "trip.vtt").write_text(VTT, encoding="utf-8")
    (photos / "Trip.de.srt").write_text(srt("Am Fluss"))
    (photos / "Trip.day.srt").write_text(srt("Another day"))
    (photos / "Trip.en.forced.srt").write_text(srt("A sign"))
    assert add_facts(catalog, photos).changed == 2
    assert saying(catalog, "river") == saying(catalog, "Fluss") == ["Trip.mp4"]
    assert (saying(catalog, "another"), saying(catalog, "sign")) == (["Trip.day.mp4"], [])
    assert "by the river" in info(catalog, photos / "Trip.mp4").shots[0].speech

    (photos / "Trip.de.srt").write_text(srt("Am großen See"))
    (photos / "trip.vtt").write_text("Not subtitles")
    (note,) = add_facts(catalog, photos).notes
    assert "trip.vtt" in note
    assert (saying(catalog, "river Fluss"), saying(catalog, "grossen")) == ([], ["Trip.mp4"])

    (photos / "Trip.de.srt").unlink()
    add_facts(catalog, photos)
    assert (saying(catalog, "See"), status(catalog).unheard) == ([], 1)


def test_private_words_stay_with_their_owner(catalog, photos):
    shared = film(photos / "shared" / "a.mkv", None, subtitles=srt("Good morning"))
    film(photos / "own" / "b.mkv", None, subtitles=srt("Good secret"))
    film(photos / "own" / "unheard.mp4", silence(1))
    shutil.copy(shared, photos / "own" / "a.mkv")
    (photos / "own" / "a.srt").write_text(srt("Secret remarks on a shared video"))
    add_facts(catalog, photos / "own", user="ann", private=True)
    hear(catalog, shared.parent)
    with closing(Workers()) as workers:
        listen(catalog, [photos / "own" / "b.mkv"], workers, silent)
    assert saying(catalog, "secret", "ann") == ["a.mkv", "b.mkv"]
    assert (saying(catalog, "secret"), saying(catalog, "good")) == ([], ["a.mkv"])
    assert info(catalog, shared).shots[0].speech == "Good morning"
    assert (status(catalog, user="ann").unheard, status(catalog).unheard) == (1, 0)
    assert speech.rows_with_speech(catalog.snapshot(), "morning secret").scores.tolist() == [0.5]


def test_forget_leaves_no_word_behind(catalog, photos):
    film(photos / "a.mkv", None, subtitles=srt("The quokka"))
    film(photos / "b.mp4", None).with_suffix(".srt").write_text(srt("The wombat"))
    hear(catalog, photos)
    assert saying(catalog, "quokka wombat") == ["a.mkv", "b.mp4"]
    forget(catalog, [photos])
    kept = b"".join(path.read_bytes() for path in catalog.folder.glob("catalog*"))
    assert b"quokka" not in kept
    assert b"wombat" not in kept


def test_check_mends_the_index_of_speech(catalog, photos):
    film(photos / "b.mp4", None).with_suffix(".srt").write_text(srt("The wombat"))
    add_facts(catalog, photos)
    catalog.db.execute("DELETE FROM line_words_data WHERE id > 10")
    assert any("word index" in each for each in check(catalog).repaired)
    assert saying(catalog, "wombat") == ["b.mp4"]


def test_the_newest_is_heard_first_and_a_new_version_replaces_the_old_lines(catalog, photos):
    for year in (2021, 2023, 2022):
        film(photos / f"{year}0101_120000.mkv", None, subtitles=srt(f"Year {year}"))
    add_facts(catalog, photos)
    names = "SELECT CAST(name AS TEXT) FROM file WHERE content_id = ?"
    waiting = [content_id for content_id, _ in speech.SPEECH.waiting(catalog.db, [photos])]
    assert [catalog.db.execute(names, (each,)).fetchone()[0][:4] for each in waiting] == ["2023", "2022", "2021"]
    with catalog.transaction() as db:
        speech.add_lines(db, waiting[0], [Line(0, 1, "misheard")])
        db.execute("INSERT INTO pass VALUES (?, 'speech', 'older', NULL, NULL)", waiting[:1])
    assert hear(catalog, photos).finished == 3
    assert (saying(catalog, "misheard"), len(saying(catalog, "year"))) == ([], 3)


def test_a_video_that_cannot_be_heard_is_named_and_the_rest_go_on(catalog, photos):
    broken, away = film(photos / "broken.mp4", silence(1)), film(photos / "away.mp4", silence(2))
    film(photos / "sound.mp4", silence(3))
    add_facts(catalog, photos)
    away.unlink()
    # Damage that leaves the stamp as it was, as a failing disk's does.
    broken.write_bytes(bytes(broken.stat().st_size))
    catalog.db.execute("UPDATE file SET stamp = ? WHERE name = ?", (stamp_of(broken.stat()), b"broken.mp4"))
    with closing(Workers()) as workers:
        listen(catalog, [photos], workers, silent)
    (skipped,) = status(catalog).unreadable
    assert (skipped.path, status(catalog).unheard) == (broken, 1)
    assert skipped.reason.startswith("its sound was not heard: it is damaged")
