"""Parboil's Python tools: datasets, the independent oracles, pictures, reports and peers."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]  # Holds datasets/ and benchmarks/.
