"""What can be asked of a ledger. Every question, ready-made report and saved question is a tree.

measures, dimensions   what can be added up, and what it can be grouped by: each defined once
tree                   the types, which are also the JSON schema
statements             the types of the standard reports, such as the balance sheet
insights               the types of the questions that explain: why, what is unusual, what recurs
check                  refuses a tree that makes no sense for these books
text                   a tree as plain English, and back
lowering/              a tree as operations
"""
