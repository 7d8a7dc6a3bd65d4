"""From the terms of one parse to the questions that they can mean. No term may be left over.

Outermost first: claims, one question inside another, the kinds of figure (special, comparisons,
shares), and one query (measures, shapes, filters, times).
"""
