"""The commands of a deal. Each checks first and changes the dossier only if nothing refuses."""
