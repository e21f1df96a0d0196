"""`judge` and `train`."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from hereabouts.cli import options
from hereabouts.cli.lists import show_words
from hereabouts.cli.screen import Screen, Span
from hereabouts.cli.session import opened, report
from hereabouts.search.wording import counted

if TYPE_CHECKING:
    from hereabouts.core.lessons import Learned, TrainingReset, TrainReport


def register(commands: options.Commands) -> None:
    """Adds the commands."""
    judge = options.command(commands, "judge", _judge, "say that an answer was right or wrong, so that it learns")
    subject = judge.add_mutually_exclusive_group(required=True).add_argument
    subject("--place", metavar="NAME", help="the place that you judge")
    subject("--hit", metavar="ID", help="the hit that you judge")
    subject("--show", action="store_true", help="show what your judgments have taught")
    subject("--reset", action="store_true", help="delete your judgments, and all that they taught")
    verdict = judge.add_mutually_exclusive_group().add_argument
    verdict("--right", action="store_true", help="it answers the question (the default)")
    verdict("--wrong", action="store_true", help="it does not")
    options.add_asker(judge)

    train = options.command(commands, "train", _train, "train everyone's parser on questions and their answers")
    source = train.add_mutually_exclusive_group(required=True).add_argument
    source("file", metavar="FILE", nargs="?", help="JSON Lines or CSV of question, context and answer")
    source("--reset", action="store_true", help="go back to the shipped weights")
    options.add_now(train)
    options.add_user(train)


def _judge(args: Namespace) -> None:
    if (args.show or args.reset) and (args.words or args.right or args.wrong):
        args.parser.error("--show and --reset are about all your judgments, and take no question or verdict")
    with opened(args) as library:
        if args.show:
            learned = library.learned(user=args.user)
        elif args.reset:
            learned = library.reset_judgments(user=args.user)
        else:
            asker = {name: getattr(args, name) for name in ("at", "heading", "now", "user")}
            learned = library.judge(" ".join(args.words), args.place, args.hit, not args.wrong, **asker)
    report(args, learned, _show_learned)


def _show_learned(screen: Screen, learned: Learned) -> None:
    from hereabouts.geo.frames import FRAME_WORDS

    screen.line(Span(f"Learned from {counted(learned.judgments, 'judgment')} by {learned.user}:", "bold"))
    for frame, meaning in FRAME_WORDS.items():
        if frame == learned.frame:
            screen.line(f"Left, right, front and back of a place are read {meaning} (the {frame} frame).")
    if learned.near != 1:
        screen.line(f'"Near" reaches {learned.near:.2g} times as far as usual.')
    if learned.places:
        screen.line(f"Preferred to their namesakes: {'; '.join(learned.places)}.")
    show_words(screen, learned.words)
    if not (learned.frame or learned.near != 1 or learned.places or learned.words):
        screen.line("Nothing that differs from the usual reading.")
    for note in learned.notes:
        screen.line(note)


def _train(args: Namespace) -> None:
    if args.reset:
        with opened(args) as library:
            report(args, library.reset_training(), _show_reset)
        return
    with opened(args) as library:
        trained = library.train(args.file, now=args.now, user=args.user)
    report(args, trained, _show_trained)


def _show_reset(screen: Screen, reset: TrainingReset) -> None:
    screen.line(f"The parser has its shipped weights. That undid {counted(reset.undone, 'run')} of `train`.")


def _show_trained(screen: Screen, trained: TrainReport) -> None:
    screen.notes(trained.skipped, "skipped")
    screen.line(
        f"Read {counted(trained.pairs, 'pair')}. Right answers on the {trained.held_out:,} held out: ",
        Span(f"{trained.accuracy_before:.0%} before, {trained.accuracy_after:.0%} after.", "bold"),
    )
    show_words(screen, trained.words)
    screen.line("The new weights are in use." if trained.kept else "The new weights were worse, so the old ones stay.")
