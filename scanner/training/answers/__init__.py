"""Learning from answers: a search finds the forms that give each answer, and the words choose among them."""
