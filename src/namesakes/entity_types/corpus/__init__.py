"""The typing corpus of Rabinovich and Klein (2017), section 3."""
