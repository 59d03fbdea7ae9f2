"""Times a T5 that generates outputs of given lengths: the baseline of the speed comparisons.

It is not fine-tuned. What it writes does not change its cost, so it is held to the length of each output.
"""

import time

import torch
import transformers


class Generator:
    """Greedy decoding with the key-value cache, one text at a time, in 32-bit PyTorch."""

    def __init__(self, name: str, threads: int = 1) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.set_num_threads(threads)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, dtype=torch.float32).eval()
        self.seconds("warm up", 2)

    def length(self, output: str) -> int:
        """How many pieces T5 needs to write this."""
        return len(self.tokenizer(output).input_ids)

    @torch.inference_mode()
    def seconds(self, text: str, length: int) -> float:
        """The time to read `text` and generate `length` pieces."""
        started = time.perf_counter()
        inputs = self.tokenizer(text, return_tensors="pt")
        pieces = self.model.generate(**inputs, min_new_tokens=length, max_new_tokens=length, do_sample=False)
        self.tokenizer.decode(pieces[0])
        elapsed = time.perf_counter() - started
        assert pieces.shape[1] == 1 + length
        return elapsed
