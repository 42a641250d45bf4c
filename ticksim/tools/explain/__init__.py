"""Why an entity went where it did."""

from ticksim.tools.explain.explaining import Explanation, explain

__all__ = ["Explanation", "explain"]
