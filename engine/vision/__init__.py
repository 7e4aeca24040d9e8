"""Pictures: intake, classifier, page layout and reader."""
