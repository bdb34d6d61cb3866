"""What a page can say and draw: text, formulas, blocks, marks and panels."""
