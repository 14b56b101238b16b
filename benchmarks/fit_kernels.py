"""Choose the weights of the kernels that place films by their facts, and print them.

    MOVIEREC_HOME=TRAINED python -m benchmarks.fit_kernels

They minimise the leave-one-out error on the data's own recent films, the well-known weighing most,
as those are what new films in a list are like. The home needs its facts.
"""

import torch

from engine.models.content import kernel_ridge
from engine.models.content.placement import choose_anchors, own_places
from engine.training import checkpoint
from engine.training.status import served_run
from engine.workspace import Workspace

STEPS, RECENT_YEARS, MOST_ANCHORS = 14, 12, 2600


def main() -> None:
    torch.set_flush_denormal(True)
    dataset = Workspace().dataset
    catalogue = dataset.catalogue
    ensemble = checkpoint.load(served_run(dataset).served, torch.device("cpu"))
    counts = ensemble.vocabulary.counts
    films = ensemble.vocabulary.positions(catalogue)[: len(counts)]
    anchors = choose_anchors(catalogue, films, counts, torch.arange(len(counts)))
    space = kernel_ridge.FactSpace(catalogue, films[anchors], counts[anchors])
    kept = slice(MOST_ANCHORS)
    cosines = torch.zeros(len(space.credits), len(anchors), len(anchors))
    for credits, gram in zip(space.credits, cosines, strict=True):
        credits.add_cosines(gram, 1)
    dense = [part[space.anchors[kept]] for part in space.dense]
    distances = torch.stack([torch.cdist(part, part).square() for part in dense])
    added = torch.cat([torch.stack([part @ part.T for part in dense]), cosines[:, kept, kept]])
    years = torch.from_numpy(catalogue.years)[space.anchors[kept]]
    importance = (years > years.max() - RECENT_YEARS) * counts[anchors[kept]].sqrt()

    for name, targets in zip(
        ("POPULARITY", "TASTE"), own_places(catalogue, ensemble, anchors), strict=True
    ):
        start, targets = getattr(kernel_ridge, name), targets[anchors[kept]]
        targets = targets - targets.mean(0)
        logs = torch.tensor([*start.widths, *start.linear, *start.credits, start.noise]).log()
        optimiser = torch.optim.Adam([logs.requires_grad_()], 0.2)
        for _ in range(STEPS):
            widths, weights, noise = logs.exp().split([len(dense), len(added), 1])
            gram = torch.tensordot(-widths, distances, 1).exp() + torch.tensordot(weights, added, 1)
            inverse = torch.linalg.inv(gram + 1 + torch.diag(noise * space.unreliability[kept]))
            errors = (inverse @ targets / inverse.diagonal()[:, None]).square()
            # The first target, and all the factors together, count alike.
            losses = [part.sum() for part in (importance @ errors).tensor_split([1]) if len(part)]
            optimiser.zero_grad()
            torch.stack(losses).log().sum().backward()
            optimiser.step()
        values = [round(value, 2) for value in logs.exp().tolist()]
        parts = tuple(values[:6]), tuple(values[6:12]), tuple(values[12:-1]), values[-1]
        print(f"{name} = Kernel{parts}", flush=True)


if __name__ == "__main__":
    main()
