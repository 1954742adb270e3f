"""PostGraphile 5 as a peer, over views that are generated from Mercato's policies."""
