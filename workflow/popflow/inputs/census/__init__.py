"""Censuses: read, joined to the boundaries and recast on today's localities."""
