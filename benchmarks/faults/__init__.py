"""Breaks things under two replicas while clients write, and then checks that nothing was lost or doubled."""
