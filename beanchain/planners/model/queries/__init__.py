"""A model writes a whole query, which runs only if it fits the question.

prompt, notation, examples   what the model is told, made from the definitions in `query/`
reply                        what it writes back
phrases, senses.toml         the question, as the built-in planner's vocabulary knows it
parts                        the query, as the things that need a reason to be there
fit                          the two held against each other, by `names`, `dates`, `sides` and
                             `citations`
translation                  a question in another language, and its answer
planner                      the exchange
"""
