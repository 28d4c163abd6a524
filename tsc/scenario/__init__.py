"""From files to a description: roads, demand, programs, intergreens and topology."""
