"""The part of a sequence that the language model reads."""

N_TERMINAL, C_TERMINAL = 240, 142


def part_read(sequence: str) -> str:
    """Of a long sequence, the two ends: sorting signals sit there, and time grows with the length."""
    if len(sequence) <= N_TERMINAL + C_TERMINAL:
        return sequence
    return sequence[:N_TERMINAL] + sequence[-C_TERMINAL:]
