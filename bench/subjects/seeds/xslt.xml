<stylesheet xmlns="http://www.w3.org/1999/XSL/Transform" version="1.0">
<output method="xml"/>
<template match="/"><element name="out"><for-each select="//*"><if test="position() > 1">
<value-of select="name()"/></if></for-each><apply-templates/></element></template>
</stylesheet>
