"""Times PyTorch's sentence-transformers on a GPU. Reads a task from standard input and prints the result as JSON."""

import json
import sys
import time

import torch
from sentence_transformers import SentenceTransformer

task = json.load(sys.stdin)
model = SentenceTransformer(task["name"], revision=task.get("revision"), device="cuda")


def rate(batch):
    model.encode(task["warmUp"], batch_size=batch)
    best = 0
    for _ in range(task["rounds"]):
        torch.cuda.synchronize()
        start = time.perf_counter()
        model.encode(task["texts"], batch_size=batch, normalize_embeddings=True)
        torch.cuda.synchronize()
        best = max(best, len(task["texts"]) / (time.perf_counter() - start))
    return best


sample = model.encode(task["texts"][: task["sample"]]).ravel().tolist()
rates = {"fp32, batches of 32 (its default)": rate(32)}
model.half()
for batch in (128, 512, 2048):
    rates[f"fp16, batches of {batch}"] = rate(batch)
print(json.dumps({"gpu": torch.cuda.get_device_name(), "rates": rates, "sample": sample}))
