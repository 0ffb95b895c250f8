"""What a script catches when an action fails."""

from mastic.errors import MasticError

Py4JError = Py4JJavaError = MasticError
