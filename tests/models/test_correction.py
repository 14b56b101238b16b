"""The stacker's small network, on a world that no weighted sum can rank."""

import torch

from engine.models.correction import Case, correction, learn_correction


def crossed(people):
    """The first sign is good news where the second is high, and bad where it is low."""
    signs = torch.randn(people, 2, 30)
    best = (signs[:, 0] * signs[:, 1].sign()).argmax(1)
    return signs * torch.tensor([[50.0], [0.01]]) + 7, best


def test_it_learns_an_interaction_whatever_the_scale_of_its_signs():
    torch.manual_seed(0)
    signs, best = crossed(2000)
    targets = torch.nn.functional.one_hot(best, 30).float()[:, None]
    case = Case(signs, torch.ones(2000, 30), torch.zeros_like(targets), targets)
    layers = learn_correction([case], users=2000)
    signs, best = crossed(500)
    assert (correction(layers, signs).argmax(1) == best).float().mean() > 0.5
    assert correction(layers, signs * 1e6).abs().max() <= layers[-1].abs().sum() + 1e-3
