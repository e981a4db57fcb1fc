"""What the service does, apart from how it is asked: the one write path, access, the feed, export and proof."""
