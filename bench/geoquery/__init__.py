"""GeoQuery, learned from answers alone by the product's chart parser and learner.

Only what is particular to US geography is here: the facts (`world`), what a form means (`meaning`), how phrases
combine (`rules`) and which words may mean what (`lexicon`). No weight is set by hand and no logical form is read.
"""
