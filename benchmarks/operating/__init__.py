"""What an operator needs for sizing."""
