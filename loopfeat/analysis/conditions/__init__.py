"""Conditions under which the iterations of a loop are independent."""
