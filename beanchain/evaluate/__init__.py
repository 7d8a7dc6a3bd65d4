"""How far a planner can be trusted: question sets, their variants, and public benchmarks."""
