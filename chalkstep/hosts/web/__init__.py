"""What the hosts' web pages share: the navigation, the home page, and loading the player."""
