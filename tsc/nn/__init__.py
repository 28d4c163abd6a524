"""Models with one set of parameters per signal, stored stacked."""
