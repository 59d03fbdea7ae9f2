import copy

import numpy as np
import pytest

from scanner.config import EncoderConfig
from scanner.errors import DataError, LimitError
from scanner.neural.pretrained import PretrainedEncoder
from scanner.parsers.encoder import WordEncoder

TEXTS = [["how", "many", "towns"], ["area"], ["", "é\ud800", "x"]]


@pytest.mark.parametrize(("layers", "tuned"), [(0, 0), (2, 1), (0, 9)])
def test_the_export_gives_the_vectors_of_a_padded_batch(tiny_encoder, layers, tuned):
    encoder = PretrainedEncoder(EncoderConfig(tiny_encoder, layers, tuned, quantise=False)).eval()
    expected = encoder(encoder.inputs(TEXTS)).detach().numpy()
    assert expected.shape == (3, 4, 16)
    assert bool(list(encoder.parameters())) == bool(tuned)
    np.testing.assert_allclose(WordEncoder(encoder.files())(TEXTS), expected, atol=0.01)


def test_with_8_bits_a_text_does_not_depend_on_its_batch(tiny_encoder):
    encoder = PretrainedEncoder(EncoderConfig(tiny_encoder)).eval()
    assert copy.deepcopy(encoder).frozen is encoder.frozen
    exported = WordEncoder(encoder.files())
    np.testing.assert_array_equal(exported(TEXTS)[0], exported(TEXTS[:1])[0])
    np.testing.assert_allclose(exported(TEXTS), encoder(encoder.inputs(TEXTS)).detach().numpy(), atol=0.2)
    with pytest.raises(LimitError, match="too long"):
        exported([["word"] * 200])


def test_a_folder_without_an_encoder(tmp_path):
    with pytest.raises(DataError, match="no encoder"):
        PretrainedEncoder(EncoderConfig(str(tmp_path)))
