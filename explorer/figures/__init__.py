"""What is drawn. Each figure is a function of ink, a rectangle and an analysis."""
