"""What a user has taught, laid over any parser: it changes the words going in and the forms coming out."""
