"""What the views of the page's questions share."""
