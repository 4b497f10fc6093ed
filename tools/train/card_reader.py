"""The card reader: an upright index or a whole face in, its rank and suit out."""

import numpy as np
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from edge.arrays import Floats, Picture
from edge.games.cards.looks import (
    CROP,
    FACE,
    INDEX,
    IS_CARD,
    IS_LEFT,
    RANK,
    SUIT,
    mend,
    with_margin,
)
from edge.games.cards.names import RANKS, SUITS
from edge.vision.spot import Spot
from tools.dataset import Frame, spot_of
from tools.train import augment
from tools.train.small_nets import (
    CropNet,
    SmallTask,
    crop_sample,
    mean_where,
    remembered,
)


class CardReader(SmallTask):
    game, steps, batch, real_share, needs = "cards", 12000, 64, 0.08, "faces"

    def net(self) -> nn.Module:
        return CropNet(CROP, IS_LEFT + 1, 6)

    def sample(self, rng: Generator) -> tuple[Floats, Floats]:
        kind = INDEX if rng.random() < 0.72 else FACE
        choices: list[tuple[str, Frame, Frame]] = []
        while not choices:
            example = self.pick(rng)
            choices = [
                (face["card"], part["frame"], face["frame"])
                for face in example.label["faces"]
                for part in (face["indices"] if kind is INDEX else [face])
                if part["shown"] > (0.6 if kind is INDEX else 0.8)
            ]
        card, *frames = choices[rng.integers(len(choices))]
        picture, (spot, whole) = remembered(example.path), map(spot_of, frames)
        if kind is FACE and rng.random() < 0.5:
            spot = spot.turned(np.pi)
        if is_card := rng.random() > 0.2:
            is_card = card != "back"
        else:
            picture, spot = self._no_card(rng, picture, spot, whole, kind is INDEX)
        shift, turn = ((0.085, 0.06), 0.11) if kind is INDEX else ((0.04, 0.035), 0.1)
        rough = augment.shaken(rng, spot, shift, turn, 2.1)
        coarsest = 0.27 if kind is INDEX else 0.55
        view = augment.crop(rng, picture, with_margin(kind, rough), CROP, coarsest)
        names = [RANKS.index(card[:-1]), SUITS.index(card[-1])] if is_card else [0, 0]
        is_left = spot.places(whole.middle)[0] > 0 if kind is INDEX else 1
        return crop_sample(view, [*names, is_card, is_left, *mend(rough, spot).clip(-4, 4)])

    def _no_card(
        self, rng: Generator, picture: Picture, spot: Spot, whole: Spot, index: bool
    ) -> tuple[Picture, Spot]:
        """What a detector may take for one: other things, pips, or the right thing askew."""
        choice = rng.random()
        if choice < 0.6:
            return self.decoy(rng, 0 if index else 1)
        if not index:
            aside = spot.at(rng.choice([-1, 1], 2) * rng.uniform(0.35, 0.6, 2))
            return picture, Spot(aside, spot.sides).turned(rng.uniform(0, 7))
        if choice < 0.7:
            return picture, spot.turned(rng.uniform(1.2, 2 * np.pi - 1.2))
        inner = Spot(
            whole.at(rng.uniform(-1, 1, 2) * (0.26, 0.38)), spot.sides * rng.uniform(0.6, 2)
        )
        return picture, inner.turned(rng.choice([0, np.pi, rng.uniform(0, 7)]))

    def losses(self, output: Tensor, target: Tensor) -> dict[str, Tensor]:
        output, target = output.flatten(1), target.flatten(1)
        rank, suit, is_card, is_left = target[:, :4].T
        doubt = functional.binary_cross_entropy_with_logits
        miss = functional.smooth_l1_loss(output[:, -6:], target[:, 4:], reduction="none", beta=0.2)

        def surprise(part: slice, truth: Tensor) -> Tensor:
            each = functional.cross_entropy(
                output[:, part], truth.long(), reduction="none", label_smoothing=0.005
            )
            return mean_where(each, is_card)

        return {
            "rank": surprise(RANK, rank),
            "suit": surprise(SUIT, suit),
            "card": doubt(output[:, IS_CARD], is_card) * 2,
            "left": mean_where(doubt(output[:, IS_LEFT], is_left, reduction="none"), is_card) * 0.5,
            "mend": mean_where(miss.sum(1), is_card) * 0.5,
        }
