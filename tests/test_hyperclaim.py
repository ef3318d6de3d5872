"""Each step of HyperClaim against an example small enough to work out by hand."""

import math

import numpy as np
import pytest
import torch
from msgspec.structs import replace

from factlight_export.video.aether import Calibration, LineGraph, Propagation, SoftIncidence
from factlight_export.video.cred import Cred, agreement
from factlight_export.video.head import Features, Head, graphs_of
from factlight_export.video.recipe import PRESETS, SWITCHES, Shape, VideoRecipe, switched
from factlight_server.models.video_design import Forge
from factlight_server.stages.video.hypergraph import choose_anchors, forge

TWO = Shape(width=2, hidden=2, heads=1, dropout=0)


def floats(*rows):
    return np.array(rows, np.float32)


def batch(*rows):
    return torch.tensor([rows], dtype=torch.float32)


def plain(module):
    """With identity weights, no bias and no normalisation."""
    for layer in module.modules():
        if isinstance(layer, torch.nn.Linear):
            torch.nn.init.eye_(layer.weight)
            if layer.bias is not None:
                torch.nn.init.zeros_(layer.bias)
    module.norm = torch.nn.Identity()
    return module.requires_grad_(False)


def close(found, *rows):
    np.testing.assert_allclose(found[0], rows, atol=1e-5)


def test_the_four_families_of_hyperedges():
    title, comment = floats([0, 0, 0, 0], [0.9, 0.5, 0, 0], [0.1, 0, 0, 0]), floats([0, 0, 0, 0], [0, 0, 0.2, 0.6])
    graph = forge([title, comment], np.eye(4, dtype=np.float32), Forge(sentence_nodes=False))
    assert graph.kinds.tolist() == [0, 0, 1, 2, 2, 2, 2]
    assert graph.rows.tolist() == [1, 2, 4, 5, 6, 7, 8]
    members = [np.flatnonzero(edge).tolist() for edge in graph.incidence.T]
    assert members == [[0, 1], [2], [3, 4, 5], [4, 5, 6], [0, 3, 4], [2, 5, 6]]


def test_the_filter_drops_weak_and_flat_tokens_and_the_margin_ranks_the_rest():
    similarity = floats([0.13, 0], [0.5, 0.499], [0.30, 0.29], [0.29, 0])
    assert choose_anchors(similarity, 4, Forge()).tolist() == [3, 2]
    assert choose_anchors(similarity[:, :1], 4, Forge()).tolist() == [1, 2, 3]


def test_the_claim_gets_its_share_of_anchors_and_leaves_what_it_cannot_use():
    similarity = np.stack([np.linspace(0.9, 0.2, 100), np.zeros(100)], 1).astype(np.float32)
    assert choose_anchors(similarity, 30, Forge()).tolist() == [*range(17), *range(30, 61)]
    assert choose_anchors(similarity, 2, Forge()).tolist() == list(range(48))


def test_calibration_mixes_attention_with_an_even_share():
    root = math.sqrt(2) * math.log(3)
    nodes = batch([1, 0], [root, 0], [0, 1])
    found = plain(Calibration(TWO))(nodes, batch(1, 0, 0), batch(0, 1, 1))
    first, second = 0.95 * 0.75 + 0.025, 0.95 * 0.25 + 0.025
    close(found, [1 + 0.35 * first * root, 0.35 * second], [root + 0.35, 0], [0.35, 1])


def test_soft_incidence_weighs_members_by_the_hyperedges_mean():
    found = plain(SoftIncidence(TWO))(batch([2, 0], [0, 0], [5, 5]), batch([1, 0], [1, 0], [0, 1]))
    share = 1 / (1 + math.exp(-2))
    close(found, [0.9 * share + 0.05, 0], [0.9 * (1 - share) + 0.05, 0], [0, 1])


def test_a_hyperedge_weighs_kinds_and_not_heads_and_a_node_follows_its_soft_incidence():
    nodes, kinds = batch([0, 0], [0, 2], [0, 8]), batch([1, 0, 0], [1, 0, 0], [0, 0, 1])
    updated, edges, attention = plain(Propagation(TWO))(nodes, kinds, batch([0.25, 1], [0.25, 0], [0.5, 0]))
    close(edges, [0, 4.5], [0, 0])
    close(attention, [0.2, 0.8], [1, 0], [1, 0])
    close(updated, [0, 0.45], [0, 4.25], [0, 10.25])


def test_the_line_graph_joins_hyperedges_that_share_nodes():
    found = plain(LineGraph(TWO))(batch([1, 0], [0, 2], [7, 7]), batch([0.5, 0.5, 0], [0.5, 0, 0], [0, 0, 1]))
    close(found, [1, 2], [1, 2], [7, 7])


def test_cred_reads_the_discrepancy_and_pools_in_three_ways():
    close(agreement(torch.tensor([[3.0, 4]]), torch.tensor([[0.0, 2]])), 0.6, 0.2, 0, 0.8)
    scores, mask = batch(*map(math.log, (1, 2, 3, 4, 10, 50))), batch(1, 1, 1, 1, 1, 0)
    close(Cred(TWO).weights(scores, mask), 0.05, 0.1, 0.15, 0.2, 0.5, 0)
    close(Cred(replace(TWO, pooling="top-k")).weights(scores, mask), 0, 2 / 19, 3 / 19, 4 / 19, 10 / 19, 0)
    close(Cred(replace(TWO, pooling="mean")).weights(scores, mask), 0.2, 0.2, 0.2, 0.2, 0.2, 0)


@pytest.mark.parametrize("switch", SWITCHES[:-1])
def test_each_ablation_changes_the_score_and_padding_does_not(switch):
    def logits(recipe, samples):
        torch.manual_seed(0)
        with torch.no_grad():
            return Head(recipe.shape).eval()(*graphs_of(samples, recipe.design.forge))[0]

    torch.manual_seed(1)
    whole = VideoRecipe(shape=Shape(width=8, hidden=8, heads=2))
    large = Features([torch.randn(6, 8), torch.randn(4, 8)], torch.randn(6, 8))
    bare = Features([torch.zeros(1, 8)], torch.randn(1, 8))
    together = logits(switched(whole, switch), [large, bare])
    assert torch.allclose(together[1], logits(switched(whole, switch), [bare])[0], atol=1e-5)
    assert not torch.allclose(together[0], logits(whole, [large])[0], atol=1e-5)


def test_the_paper_preset_is_table_9():
    paper = PRESETS["paper"]
    design, shape = paper.design, paper.shape
    assert (design.encoder, design.sampling.every, design.sampling.frames) == ("qwen", 30, 16)
    assert (design.forge.least_similarity, design.forge.least_margin, design.forge.anchors) == (0.14, 0.003, 48)
    assert (shape.hidden, shape.heads, shape.layers, shape.similarity, paper.lora_rank) == (512, 8, 2, False, 32)
