"""What a question's answer should be, worked out with loops over Beancount's own entries.

It takes only the tree from Beanchain. Even what each measure means is said again here. Each class
builds on the one before, and a filter calls back into the last for a query inside it.

terms       the measures, and what the rest share
selecting   which postings count
summing     their groups and sums
shaping     summaries, tests, ranks and comparisons
tables      the columns of each kind of question
"""
