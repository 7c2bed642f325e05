"""Finding secrets, in layers that each err towards withholding.

`files` knows the files that exist to hold secrets, `blocks` private keys and Kubernetes secrets, `shapes`
the keys that can be told by their form, and `assignments` the values that stand under a secret's name.
"""

Range = tuple[int, int]  # of characters: the first, and the one after the last

REDACTED = "[redacted]"
