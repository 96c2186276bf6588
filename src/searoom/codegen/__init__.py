"""Write trees and players as source code in other languages.

`library/` and the code that is made for each tree are in portable Python: see `portable.py`.
`translator/` turns that into any of `languages/`.
"""
