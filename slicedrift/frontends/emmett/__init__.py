"""The front end for Emmett: it reads TypeScript and JavaScript test files into scenarios."""
