#!/bin/sh
echo "Report of $(date)"
