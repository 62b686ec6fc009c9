<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tcgui-project">
    <comment>tcgui project</comment>
    <icon name="tcgui"/>
    <glob pattern="*.tcgui"/>
  </mime-type>
</mime-info>
